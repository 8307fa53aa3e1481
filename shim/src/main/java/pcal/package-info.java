/** Stands in for the entry point of the PlusCal translator in tla2tools.jar. */
package pcal;
