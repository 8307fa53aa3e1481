/**
 * Durable, immutable files in a directory or in S3. It depends on no other part of Fathom, and is
 * the only package that uses the AWS SDK, which is loaded only for an {@code s3://} location.
 */
package fathom.storage;
