/** Stands in for the entry point of TLC in tla2tools.jar. */
package tlc2;
