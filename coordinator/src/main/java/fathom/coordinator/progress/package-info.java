/**
 * Turns a job's status into the progress that a user watches. It depends on {@code
 * fathom.coordinator}, and serves a local check and a standing cluster alike.
 */
package fathom.coordinator.progress;
