/**
 * Carries messages from worker to worker, with back-pressure. It is the only user of Netty, and may
 * depend on {@code records}, {@code resource} and {@code fathom.transport}.
 */
package fathom.worker.exchange;
