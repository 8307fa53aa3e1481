/**
 * States as rows of small ids, and blocks of them as bytes. It depends on {@code
 * fathom.model.value}.
 */
package fathom.model.state;
