/**
 * The Java code of library operators, in one class for each TLA+ module. {@code fathom.tla.stdlib}
 * says how to add one.
 *
 * <p>It may depend on {@code runtime}, {@code value} and {@code fathom.model}.
 */
package fathom.tla.stdlib.natives;
