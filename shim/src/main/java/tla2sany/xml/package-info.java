/** Stands in for the entry point of the parser's exporter in tla2tools.jar. */
package tla2sany.xml;
