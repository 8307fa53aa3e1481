/**
 * Drives tla2tools, and converts SANY's semantic graph to {@code fathom.tla.syntax}. It is the only
 * package that imports that library, and is loaded with it in a fresh class loader for each parse.
 * Nothing imports it. It depends on {@code fathom.model}, its {@code syntax} and its {@code front},
 * and none of its classes may be reachable from what it returns.
 */
package fathom.tla.parse.sany;
