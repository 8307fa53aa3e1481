/**
 * Turns a job's standing into what a user watches: rates, and an estimate of where it is heading.
 * It depends on {@code fathom.coordinator}, and serves a check and a standing cluster alike.
 */
package fathom.coordinator.progress;
