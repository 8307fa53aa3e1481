/**
 * What compiled code calls while it runs. It depends on {@code fathom.model.value} and {@code
 * fathom.model.state}.
 */
package fathom.model.runtime;
