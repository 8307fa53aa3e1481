/**
 * The natives that reach outside the state: data, registers, and the search itself. It may depend
 * on {@code data}, {@code external}, {@code runtime} and {@code value}.
 */
package fathom.tla.stdlib.external;
