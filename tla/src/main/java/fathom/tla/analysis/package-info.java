/**
 * The form in which the static analyses see a spec, and what can be read off its text. An analysis
 * may answer "unknown", and never answers wrongly. {@code shape} has their abstract values, {@code
 * flow} evaluates the spec over those, and {@code proof} draws the conclusions.
 *
 * <p>It may depend on {@code syntax}, {@code value}, and {@code fathom.model}.
 */
package fathom.tla.analysis;
