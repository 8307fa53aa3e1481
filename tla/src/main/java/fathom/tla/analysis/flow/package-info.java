/**
 * Evaluates a spec over shapes: first to infer the types of its variables, and then to find what
 * each step and rule reads and writes. {@link fathom.tla.analysis.flow.FlowAnalysis} is the entry.
 *
 * <p>It may depend on {@code analysis} with {@code analysis.shape}, {@code syntax}, {@code value},
 * and {@code fathom.model}.
 */
package fathom.tla.analysis.flow;
