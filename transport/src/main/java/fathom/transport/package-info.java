/** Says where a process listens. It depends only on {@code fathom.transport.tls}. */
package fathom.transport;
