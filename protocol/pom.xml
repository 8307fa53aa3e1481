<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>fathom</groupId>
    <artifactId>fathom</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>fathom-protocol</artifactId>

  <dependencies>
    <dependency>
      <groupId>fathom</groupId>
      <artifactId>fathom-model</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>
</project>
