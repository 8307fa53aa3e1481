/** Compares Fathom with TLC: on random specs, on the bundled ones, and on any folder of models. */
package fathom.tla.oracle;
