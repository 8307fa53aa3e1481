/**
 * What compiled code calls while it runs. It depends on {@code fathom.tla.value} and {@code
 * fathom.tla.state}.
 */
package fathom.tla.runtime;
