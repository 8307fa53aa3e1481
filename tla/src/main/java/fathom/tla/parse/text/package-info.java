/**
 * Rules for input text that modules share with configs: encodings, limits, Unicode symbols,
 * spelling hints.
 *
 * <p>It may depend on {@code fathom.model}.
 */
package fathom.tla.parse.text;
