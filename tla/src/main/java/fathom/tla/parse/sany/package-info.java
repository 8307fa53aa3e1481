/**
 * Adapts tla2tools to the interfaces of {@code parse}. It is the only package that imports that
 * library, and is loaded with it in a fresh class loader for each parse. So nothing may import it,
 * and none of its classes may be reachable from what it returns.
 *
 * <p>It may depend on {@code parse} with its other subpackages, {@code syntax} and {@code
 * fathom.model}.
 */
package fathom.tla.parse.sany;
