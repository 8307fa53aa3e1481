/**
 * The side of the bridge that sees TLC's classes. Each {@link fathom.tla.override.OverrideLoader}
 * has a copy of this package, as it has of those classes.
 *
 * <p>It may depend on {@code override}, {@code value} and {@code runtime}.
 */
package fathom.tla.override.tlc;
