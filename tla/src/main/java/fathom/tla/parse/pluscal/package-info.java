/**
 * Keeps a module's PlusCal translation in step with its algorithm.
 *
 * <p>It may depend on {@code parse.text} and {@code fathom.model}. It reaches tla2tools only
 * through {@link fathom.tla.parse.pluscal.PlusCalTranslator}.
 */
package fathom.tla.parse.pluscal;
