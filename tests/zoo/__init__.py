"""AdaBoost as other people write it, rightly and wrongly. It shares no code with refboost."""
