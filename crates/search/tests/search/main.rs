mod puzzle;
