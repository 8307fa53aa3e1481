/**
 * Suites: the file that lists checks with the result expected of each, and the reports on them. It
 * runs no check itself.
 */
package fathom.runner.suite;
