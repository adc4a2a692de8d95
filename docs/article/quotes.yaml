# The sentence behind each claim of figures/claims.csv. The English is a model's translation.
DVSG:
  - section: §1
    korean: 하지만 OLA는 다른 앙상블 방법들에 비해 학습 시간이 오래 걸리는 단점이 있다. 반면 VSG는 가상 샘플을 추가하여 한번만 다시 학습하므로 학습 시간에 거의 차이가 없다.
    english: But OLA has the drawback of taking longer to train than other ensemble methods. VSG, in contrast, adds virtual samples and retrains only once, so there is almost no difference in training time.
    claims:
      - VSG costs almost nothing extra, by work
      - VSG is faster than OLA, by work
      - VSG costs almost nothing extra, by time
      - VSG is faster than OLA, by time
  - section: §1
    korean: 그리고 제안하는 방법이 기존의 VSG보다 일반화 성능이 우수함을 실험적으로 보이고자 한다.
    english: We aim to show by experiment that the proposed method generalises better than the existing VSG.
    claims: [DVSG beats VSG]
  - section: §3
    korean: 이는 밀도가 높은 곳에서 가상 샘플로 인한 과소 적합을 방지하고 밀도가 낮은 곳에서 가상 샘플로 인한 과도 적합을 방지하기 위한 것이다.
    english: This is to prevent underfitting due to virtual samples where the density is high, and overfitting due to them where it is low.
    claims: [DVSG underfits less where inputs are dense, DVSG overfits less where inputs are sparse]
  - section: §5
    korean: MSE의 분산은 MLP와 Boosting이 크고 나머지 기법은 차이가 없이 매우 작으므로 Bagging과 VSG, DVSG의 성능이 매우 안정적임을 알 수 있다.
    english: The variance of the MSE is large for MLP and Boosting, and very small, with no difference, for the other methods, so Bagging, VSG and DVSG are very stable.
    claims:
      - Bagged methods vary less than one network
      - Bagged methods vary less than boosting
      - Bagged methods vary alike
  - section: §5
    korean: 실험 결과에서 전체적으로는 Bagging과 VSG, DVSG가 성능이 좋았고, 잡음이 작은 경우에는 DVSG가 성능이 우수한 반면, 잡음이 큰 경우에는 Bagging과 VSG의 성능이 안정적으로 좋았다.
    english: Overall Bagging, VSG and DVSG performed well. With little noise DVSG was superior, while with much noise Bagging and VSG were stably good.
    claims:
      - DVSG beats VSG at low noise
      - DVSG beats bagging at low noise
      - VSG beats DVSG at high noise
      - Bagging beats DVSG at high noise
      - Bagged methods beat one network overall
      - Bagged methods beat boosting overall
  - section: §5
    korean: 즉 DVSG는 잡음에 다소 민감한 특징이 있는데 이는 밀도가 높은 곳의 잡음이 많은 데이터를 DVSG가 VSG보다 더 정확히 학습하기 때문에 해석된다.
    english: That is, DVSG is somewhat sensitive to noise, which we put down to its learning the noisy data in dense places more exactly than VSG does.
    claims: [DVSG is more sensitive to noise than VSG, DVSG fits dense noisy rows more closely than VSG]
  - section: §6
    korean: 그러나 합성 데이터에 대한 실험 결과에 의해 VSG보다 DVSG의 성능 향상이 유의함을 입증하지는 못했다. 하지만 입력 데이터의 분포를 고려하는 것이 일반화 성능을 향상시키지 않는다고 단정할 수도 없다.
    english: However, the results on synthetic data did not prove DVSG's improvement over VSG to be significant. But nor can it be concluded that taking the input distribution into account does not improve generalisation.
    claims: []
committee:
  - section: §3.1
    korean: 능동적 데이터 선택에 의해 진화한 committee에 대한 bias, variance는 전체 데이터에 의해 진화한 committee에 비해서 낮은 값을 나타내었다. 그리고, covariance가 상대적으로 낮은 값을 나타내기 때문에 각각의 개체들은 상이하다고 볼 수 있다.
    english: The bias and variance of the committee evolved by active data selection were lower than those of the committee evolved on all the data. And since the covariance is relatively low, the individuals can be taken to differ.
    claims:
      - Active selection lowers the bias
      - Active selection lowers the variance
      - Active selection lowers the covariance
      - Active selection makes members more diverse
  - section: §3.2
    korean: 피크(peak) 부분을 제외한 모든 부분에서 비교적 좋은 예측값을 나타내었다.
    english: The predictions were fairly good everywhere except at the peaks.
    claims: [Predictions are good except at the peaks]
  - section: §3.2
    korean: 표 2는 10번의 시뮬레이션에 대하여 세 가지 방법에 대한 예측 에러를 비교한 것이다. 능동적 데이터 선택에 의해 진화한 committee는 진화의 속도의 개선과 동시에 일반화 성능도 우수함을 보여주고 있다.
    english: Table 2 compares the prediction errors of the three methods over 10 simulations. The committee evolved by active data selection shows faster evolution and, at the same time, superior generalisation.
    claims:
      - "A committee beats the best tree: sunspots"
      - "Active selection lowers the error: sunspots"
      - Active selection runs faster, by work
      - Active selection runs faster, by time
  - section: §3.2
    korean: 능동적 데이터 선택에 의해 진화한 committee은 비교적 초기에 수렴하는 특성을 보이고 있다.
    english: The committee evolved by active data selection tends to converge relatively early.
    claims: [Active selection converges earlier]
  - section: §3.2
    korean: 진화가 초기에 빨리 가속화됨을 알 수 있다.
    english: Evolution can be seen to speed up quickly at the start.
    claims: [Active selection gets ahead early]
