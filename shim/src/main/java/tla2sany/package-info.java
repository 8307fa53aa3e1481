/** Stands in for the entry point of the parser in tla2tools.jar. */
package tla2sany;
