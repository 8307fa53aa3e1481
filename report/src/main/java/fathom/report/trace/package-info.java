/**
 * Finds in a trace what its reader thinks in: servers, messages, and who acted. It works on the
 * text of values, so it also serves a stored result. It depends only on {@code fathom.model}.
 */
package fathom.report.trace;
