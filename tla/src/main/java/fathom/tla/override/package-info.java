/**
 * Runs a user's Java overrides, which are written against TLC's value classes. Start with {@link
 * fathom.tla.override.UserClasses}.
 *
 * <p>It may depend on {@code value} and {@code runtime}. It reaches {@code override.tlc} only by
 * reflection.
 */
package fathom.tla.override;
