/**
 * What compiled code calls while it runs. The compiler finds these methods by name, as strings, so
 * search for a name in quotes before changing it.
 *
 * <p>It may depend on {@code value}, {@code state} and {@code fathom.model}.
 */
package fathom.tla.runtime;
