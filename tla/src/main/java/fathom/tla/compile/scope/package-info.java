/**
 * Says what an expression refers to, through definitions, instances and overrides.
 *
 * <p>It may depend on {@code syntax}, {@code stdlib}, {@code ir} and {@code fathom.model}.
 */
package fathom.tla.compile.scope;
