/**
 * {@code fathom explore}. The page keeps the path and names it in each question, the server passes
 * questions on, and a child process evaluates the spec. So that process can be killed at any time,
 * and a new one, or a changed spec, only has to follow the path again.
 */
package fathom.runner.explore;
