/** Stands in for the entry point of the typesetter in tla2tools.jar. */
package tla2tex;
