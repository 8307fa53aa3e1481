/**
 * TLA+ values, which compare, hash and print as equal whatever their representation. The kinds of
 * {@link fathom.tla.value.Value} are sealed, which requires them to share a package.
 *
 * <p>It may depend on {@code fathom.model}.
 */
package fathom.tla.value;
