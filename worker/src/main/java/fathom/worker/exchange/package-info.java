/**
 * Carries candidates from worker to worker, in batches and with back-pressure. It depends on {@code
 * fathom.worker.resource}, and is the only part of Fathom that uses Netty.
 */
package fathom.worker.exchange;
