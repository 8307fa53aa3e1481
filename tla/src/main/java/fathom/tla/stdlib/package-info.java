/**
 * Holds the bundled modules, and decides which of a spec's definitions are library operators that
 * Fathom runs natively or refuses.
 *
 * <p>A new standard operator touches these files:
 *
 * <ol>
 *   <li>{@code natives/<Name>Module.java} gets a public static method. The compiler converts the
 *       arguments to its parameter types (see {@link fathom.tla.stdlib.LibraryOperator}).
 *   <li>{@link fathom.tla.stdlib.Registry} gets a line with its name, that method and its effects.
 *   <li>The resource {@code definitions.txt} gets the digest of its TLA+ definition. {@code
 *       TestedDefinitionsTest} fails with the line to add, which ends before the tab.
 *   <li>{@code src/test/resources/library/samples.txt} gets arguments, on which that test compares
 *       the native with the definition. That is not needed if the operator is registered with
 *       {@code primitives}, whose definitions are never meant to run.
 * </ol>
 *
 * <p>The compiler needs no change. The analyses assume the worst of a new operator, until it has a
 * case in the {@code library} methods of {@code ShapeAnalysis} and {@code FlowAnalysis}.
 *
 * <p>It may depend on {@code stdlib.natives}, {@code override}, {@code syntax}, {@code ir} and
 * {@code runtime}.
 */
package fathom.tla.stdlib;
