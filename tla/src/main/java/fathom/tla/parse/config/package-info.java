/**
 * Parses the text of a {@code .cfg} file, without resolving its names.
 *
 * <p>It may depend on {@code parse.text}, {@code syntax} and {@code fathom.model}.
 */
package fathom.tla.parse.config;
