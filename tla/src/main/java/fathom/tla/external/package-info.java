/**
 * What a spec can see beside its states: its data, TLC's registers, and the search itself. It may
 * depend on {@code data}, {@code value} and {@code fathom.model}.
 */
package fathom.tla.external;
