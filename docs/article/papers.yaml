dvsg:
  type: misc
  title: Virtual Samples Generation Based on the Distribution of Input Data (in Korean)
  author: ["Lee, Bong-Ki", "Lim, Yong-Eop", "Cho, Sungzoon"]
committee:
  type: misc
  title: Evolutionary Learning of Committee Machine by Adaptive Data Selection (in Korean)
  author: ["Joung, Je-Gun", "Cho, Dong-Yeon", "Zhang, Byoung-Tak"]
drucker:
  type: misc
  title: Boosting Using Neural Networks
  author: ["Drucker, H."]
  publisher: Springer-Verlag
  date: 1998
cho:
  type: article
  title: Virtual Sample Generation Using a Population of Networks
  author: ["Cho, S.", "Jang, M.", "Chang, S."]
  date: 1997
  page-range: 83-89
  parent:
    type: periodical
    title: Neural Processing Letters
perrone:
  type: chapter
  title: "When Networks Disagree: Ensemble Methods for Hybrid Neural Networks"
  author: ["Perrone, M. P.", "Cooper, L. N."]
  date: 1994
  page-range: 126-142
  parent:
    type: book
    title: Artificial Neural Networks for Speech and Vision
    publisher: Chapman & Hall
trees:
  type: article
  title: Evolutionary Induction of Sparse Neural Trees
  author: ["Zhang, B.-T.", "Ohm, P.", "Mühlenbein, H."]
  parent:
    type: periodical
    title: Evolutionary Computation
selection:
  type: article
  title: Accelerated Learning by Active Example Selection
  author: ["Zhang, B.-T."]
  date: 1994
  page-range: 67-75
  parent:
    type: periodical
    title: International Journal of Neural Systems
    volume: 5
    issue: 1
