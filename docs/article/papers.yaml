dvsg:
  type: misc
  title: Virtual Samples Generation Based on the Distribution of Input Data (in Korean)
  author: ["Lee, Bong-Ki", "Lim, Yong-Eop", "Cho, Sungzoon"]
committee:
  type: misc
  title: Evolutionary Learning of Committee Machine by Adaptive Data Selection (in Korean)
  author: ["Joung, Je-Gun", "Cho, Dong-Yeon", "Zhang, Byoung-Tak"]
