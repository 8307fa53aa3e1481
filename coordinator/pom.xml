<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>fathom</groupId>
    <artifactId>fathom</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>fathom-coordinator</artifactId>

  <dependencies>
    <dependency>
      <groupId>fathom</groupId>
      <artifactId>fathom-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>fathom</groupId>
      <artifactId>fathom-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>fathom</groupId>
      <artifactId>fathom-transport</artifactId>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty</groupId>
      <artifactId>jetty-server</artifactId>
    </dependency>
    <dependency>
      <groupId>io.prometheus</groupId>
      <artifactId>prometheus-metrics-instrumentation-jvm</artifactId>
    </dependency>
    <dependency>
      <groupId>io.prometheus</groupId>
      <artifactId>prometheus-metrics-exposition-textformats</artifactId>
    </dependency>
  </dependencies>
</project>
