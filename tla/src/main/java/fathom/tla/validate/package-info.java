/**
 * Checks logs against a trace spec, and finds the line at which one fails. It may depend on {@code
 * fathom.tla}, and on all that that depends on.
 */
package fathom.tla.validate;
