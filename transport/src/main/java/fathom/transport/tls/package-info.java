/**
 * Where a process listens, and how it proves who it is. All three channels use this package. It
 * depends on the JDK alone.
 */
package fathom.transport.tls;
