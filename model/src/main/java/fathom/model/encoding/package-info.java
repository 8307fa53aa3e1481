/** Compact encodings that are the same in every process. It depends on {@code fathom.model}. */
package fathom.model.encoding;
