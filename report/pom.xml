<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>fathom</groupId>
    <artifactId>fathom</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>fathom-report</artifactId>

  <dependencies>
    <dependency>
      <groupId>fathom</groupId>
      <artifactId>fathom-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>fathom</groupId>
      <artifactId>fathom-tla</artifactId>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
  </build>
</project>
