/** Counts distinct values in little memory. It depends on nothing. */
package fathom.model.sketch;
