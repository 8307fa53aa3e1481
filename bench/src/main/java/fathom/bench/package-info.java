/**
 * Times Fathom and TLC side by side on Linux. Both run as whole processes, so this package imports
 * neither: it knows only their command lines and what they print. {@code efficiency} and {@code
 * micro} run parts of Fathom in this process.
 */
package fathom.bench;
