/**
 * States as rows of small ids, and blocks of them as bytes. It depends on {@code fathom.tla.value}.
 */
package fathom.tla.state;
