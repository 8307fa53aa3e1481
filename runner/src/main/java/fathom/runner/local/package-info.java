/**
 * What a check takes from this machine, such as a scratch directory or worker processes. It depends
 * on no other package of {@code fathom.runner}.
 */
package fathom.runner.local;
