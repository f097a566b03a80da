# The named grids. Under each name, later sections replace the stages of earlier ones:
# `all`, then the task, then data.signal, such as `absorbance`, or `no signal` if it is not
# given; then the kind of data, such as `table`. Each of those two is followed by itself with the task.
classic:
  all:
    denoise: [none, savgol, wavelet_packet]
    transform: [none, reciprocal, log, log_reciprocal, derivative, reciprocal_derivative]
    scale: [center]
    reduce: [none, sensitive_bands, pca]
    model: [pcr, plsr, svr, knn]
  classification:
    reduce: [none, pca]
    model: [plsda, lda, knn, svm]
  table: &table
    denoise: [none]
    transform: [none]
    scale: [auto]
    reduce: [none, {pca: {variance: 0.9}}]
  table classification:
    model: [plsda, lda, logistic, knn, naive_bayes, svm]
  # Files and texts take nothing from the sections above, and other presets fall back on these.
  text:
    extract: [tfidf, {tfidf: {units: both}}]
    reduce: [none, {pca: {components: 100}}]
    model: [plsr]
  text classification:
    model: [plsda, complement_nb, {logistic: {C: [1, 3, 10]}}]
  # One network that learnt from photos alone, and one that learnt from their labels. With more
  # features than photos, models that shrink their coefficients suit best.
  image: &image
    extract:
      - pretrained: {name: facebook/dinov2-small}
      - pretrained: {name: DenseNet201}
    scale: [auto]
    reduce: [none, {pca: {components: 50}}]
    model: [plsr, ridge, lssvm]
  image classification: &image_classes
    model: [plsda, logistic, lssvm]
  # The course in time tells words and calls apart; a summary suits music, voices and machines.
  sound:
    extract:
      - mfcc
      - gfcc
      - {mfcc: {summary: true}}
      - {gfcc: {summary: true}}
      - {fusion: {of: [mfcc, rhythm, melody], summary: true}}
    scale: [auto]
    reduce: [none, pca]
    model: [plsr, svr, dtw_knn]
  sound classification:
    model: [plsda, svm, dtw_knn]

quick:
  all:
    denoise: [none, savgol]
    transform: [none, log_reciprocal, derivative]
    scale: [center]
    reduce: [none]
    model: [plsr, knn]
  classification:
    model: [plsda, knn]
  # Every signal is read as reflectance, so log_reciprocal is what gives the absorbance back.
  absorbance:
    transform: [none, log_reciprocal, [log_reciprocal, derivative]]
  table: *table
  text:
    extract: [{tfidf: {units: both}}]
    model: [plsr]
  text classification:
    model: [plsda, complement_nb]
  image:
    <<: *image
    extract: [{pretrained: {name: MobileNetV2}}]
  image classification: *image_classes

wide:
  all:
    denoise: [none]
    transform:
      - none
      - snv
      - savgol_derivative
      - log_reciprocal
      - [log_reciprocal, snv]
      - [log_reciprocal, snv, detrend]
      - [log_reciprocal, {savgol_derivative: {window: 25}}]
      - [log_reciprocal, snv, {savgol_derivative: {window: 15}}]
      - [log_reciprocal, {savgol_second_derivative: {window: 25}}]
      - [log_reciprocal, fractional_derivative]
    scale: [center, auto]
    # sensitive_bands leaves out noisy ranges, which can spoil the scores.
    reduce: [none, sensitive_bands, pls_scores, gradient_scores]
    model: [plsr, lssvm]
  classification:
    transform:
      - none
      - snv
      - savgol_derivative
      - log_reciprocal
      - [log_reciprocal, snv]
      - [log_reciprocal, snv, detrend]
      - [log_reciprocal, {savgol_derivative: {window: 25}}]
      - [log_reciprocal, snv, {savgol_derivative: {window: 15}}]
      - [log_reciprocal, {savgol_second_derivative: {window: 25}}]
      - [log_reciprocal, fractional_derivative]
      - [savgol, reciprocal_derivative]
    reduce: [none, sensitive_bands, pls_scores]
    model: [plsda, lda, lssvm, svm]
  # These may be absorbances already, or hold negative values, so few options take a logarithm.
  no signal:
    transform:
      - none
      - snv
      - savgol_derivative
      - [snv, detrend]
      - {savgol_derivative: {window: 25}}
      - [snv, {savgol_derivative: {window: 15}}]
      - {savgol_second_derivative: {window: 25}}
      - fractional_derivative
      - [log_reciprocal, snv]
      - [log_reciprocal, {savgol_derivative: {window: 25}}]
      - [savgol, reciprocal_derivative]
  table:
    <<: *table
    reduce: [none, sensitive_bands, {pca: {variance: 0.9}}]
    model: [plsr, ridge, lssvm, svr, knn]
  table classification:
    model: [plsda, lda, logistic, knn, naive_bayes, svm, lssvm]
  image:
    <<: *image
    extract:
      - pretrained: {name: [facebook/dinov2-small, DenseNet201, EfficientNetB2, MobileNetV2]}
      - colours
    model: [plsr, ridge, lssvm, svr, knn]
  image classification:
    model: [plsda, logistic, lssvm, svm, knn]

# Every step here costs time in proportion to the rows, or nearly so.
library:
  all:
    denoise: [none]
    # The first takes no logarithm, so that one dark band cannot rule out every pipeline.
    transform: [snv, [log_reciprocal, &bend {savgol_second_derivative: {window: 25}}]]
    scale: [auto]
    reduce: [gradient_scores]
    model: [plsr, gaussian_process, {local_pls: {near: pca, neighbours: [100, 400]}}]
  no signal regression:
    transform: [snv, *bend]
  classification:
    transform: [none, [snv, {savgol_derivative: {window: 15}}]]
    reduce: [none, gradient_scores]
    model: [lda, landmark_svm]
  table:
    <<: *table
    reduce: [none]
    model: [plsr, gaussian_process, boosted_trees]
  table classification:
    model: [lda, landmark_svm, boosted_trees]
