/**
 * The {@code fathom} command. It is the one place that knows every module, and puts a model,
 * workers and a coordinator together. Nothing but the benchmarks may depend on it.
 */
package fathom.cli;
