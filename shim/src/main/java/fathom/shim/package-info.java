/**
 * What the jar for editors does: it hands a check to Fathom's launcher, and any other tool to the
 * real one. It runs in the caller's JVM, and depends on the JDK alone.
 */
package fathom.shim;
