<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>fathom</groupId>
    <artifactId>fathom</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>fathom-worker</artifactId>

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
      <groupId>io.netty</groupId>
      <artifactId>netty-handler</artifactId>
    </dependency>
    <dependency>
      <groupId>org.rocksdb</groupId>
      <artifactId>rocksdbjni</artifactId>
    </dependency>
    <dependency>
      <groupId>at.yawk.lz4</groupId>
      <artifactId>lz4-java</artifactId>
    </dependency>
  </dependencies>
</project>
