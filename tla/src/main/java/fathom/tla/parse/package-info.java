/**
 * Reads a spec with its config into a {@link fathom.tla.syntax.Spec}. {@link
 * fathom.tla.parse.FrontEnd} is the entry; the other public types are what {@code parse.sany} sees
 * from its own class loader.
 *
 * <p>It may depend on its subpackages except {@code sany}, on {@code syntax}, on the registry in
 * {@code stdlib}, and on {@code fathom.model}.
 */
package fathom.tla.parse;
